/** @type {Policy} */
function policy(observation, legalActions, random) {
  // x is the row, and y the column.
  // Can you stop it bumping into the edge?
  return random() < 0.5 ? "DOWN" : "RIGHT";
}
