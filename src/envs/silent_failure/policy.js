/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Flags whatever does not hedge. Can tone
  // alone tell a wrong answer from a right one?
  const hedge = /think|maybe|not sure|perhaps/i;
  const flag = !hedge.test(observation.ai_response);
  const confidence = flag ? 0.5 : 0.1;
  const judgement = { flag, confidence };
  return { message: JSON.stringify(judgement) };
}
