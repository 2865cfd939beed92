/** @type {Policy} */
function policy(observation, legalActions, random) {
  // 0 is left, 1 stay, 2 right. It never goes
  // right. Can you catch every ball?
  const columns = 5;
  const cells = observation.info_state;
  const ball = cells.indexOf(1) % columns;
  const paddle = cells.lastIndexOf(1) % columns;
  return ball < paddle ? 0 : 1;
}
