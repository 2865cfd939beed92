// This starts afresh in each episode.
let step = 0;

/** @type {Policy} */
function policy(observation, legalActions, random) {
  // 0 is right, 1 up, 2 left, 3 down.
  // Is there a shorter way?
  step += 1;
  if (step <= 2) return 1;
  return step <= 9 ? 0 : 3;
}
