/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Keeps the tiles in one corner: up, else
  // left, right, down. info_state has the 16
  // cells, if you want to look ahead.
  const legal = legalActions.map((a) => a.action_id);
  return [0, 3, 1, 2].find((id) => legal.includes(id));
}
