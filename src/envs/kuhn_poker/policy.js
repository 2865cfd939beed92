/** @type {Policy} */
function policy(observation, legalActions, random) {
  // 0 passes and 1 bets. With two seats, the
  // card is 0 for the jack, up to 2 for the king.
  // Is a bluff ever worth it?
  const card = observation.info_state.indexOf(1, 2) - 2;
  if (card === 1) return random() < 0.5 ? 1 : 0;
  return card === 0 ? 0 : 1;
}
