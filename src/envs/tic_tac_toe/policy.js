/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Takes the centre, then any cell. Entries 9
  // to 17 are O's cells, and 18 to 26 are X's.
  // Can you win or block when it counts?
  const free = legalActions.map((a) => a.action_id);
  if (free.includes(4)) return 4;
  return free[Math.floor(random() * free.length)];
}
