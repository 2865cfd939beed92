/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Plays at random. Can you do better?
  const count = legalActions.length;
  return legalActions[Math.floor(random() * count)];
}
