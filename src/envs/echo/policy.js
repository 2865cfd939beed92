/** @type {Policy} */
function policy(observation, legalActions, random) {
  // There is nothing to win. Send what you like.
  const roll = 1 + Math.floor(random() * 6);
  return {
    tool_name: "echo_message",
    arguments: { message: `I rolled ${roll}` },
  };
}
