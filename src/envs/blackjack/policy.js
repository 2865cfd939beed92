/** @type {Policy} */
function policy(observation, legalActions, random) {
  // 0 hits and 1 stands. The dealer's card is
  // in entries 33 to 84. Does it matter?
  const ones = observation.info_state.slice(3, 33);
  const total = ones.lastIndexOf(1);
  return total < 13 ? 0 : 1;
}
