/** @type {Policy} */
function policy(observation, legalActions, random) {
  // Keeps the letters that are in their place.
  // What do the Y and X marks rule out?
  const text = String(observation.messages[0].content);
  let words = legalActions.map((a) =>
    String(a.message).slice(1, -1),
  );
  for (const [, guess, marks] of text.matchAll(
    /\[(\w+)\]\nFeedback:\n.*\n(.*)/g,
  )) {
    const fitting = words.filter((word) =>
      marks
        .split(" ")
        .every(
          (mark, i) =>
            mark !== "G" || word[i] === guess[i],
        ),
    );
    if (fitting.length > 0) words = fitting;
  }
  return `[${words[Math.floor(random() * words.length)]}]`;
}
