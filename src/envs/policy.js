/**
 * @param {object} observation
 * @param {object[]} legalActions
 * @param {() => number} random from 0 up to 1
 */
function policy(observation, legalActions, random) {
  // Plays at random. Can you do better?
  const count = legalActions.length;
  return legalActions[Math.floor(random() * count)];
}
