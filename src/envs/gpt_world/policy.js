/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Heads for the key, then the goal, and
  // wanders when it is blocked. Can you use
  // observation.walls to find the way?
  const { player, key, goal } = observation;
  if (!observation.valid_action) {
    return legalActions[Math.floor(random() * 6)];
  }
  const [row, column] = key ?? goal;
  const down = row - player[0];
  const right = column - player[1];
  if (down === 0 && right === 0) return "Pickup";
  const side = right < 0 ? "L" : "R";
  if (down === 0) return side;
  return (down > 0 ? "D" : "U") + side;
}
