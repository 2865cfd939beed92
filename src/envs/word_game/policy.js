/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Tries the vowels, then anything.
  // Which order would do better?
  const untried = legalActions.map((a) => a.guess);
  for (const letter of "aeiou") {
    if (untried.includes(letter)) return letter;
  }
  return untried[Math.floor(random() * untried.length)];
}
