// Random play beside OpenSpiel's C++ loop: openspiel.js PYTHON COMMAND
import { median, print, run } from "./report.js";

const ROUNDS = 3;
const EPISODES = { catch: 2e6, cliff_walking: 1e6, 2048: 3e4, blackjack: 3e6, tic_tac_toe: 1e6, kuhn_poker: 3e6 };

const [python, command] = process.argv.slice(2);
const measures = Object.entries(EPISODES).map(([game, episodes]) => {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const ours = run(command, "eval", game, "--policy", "random", "-n", `${episodes}`, "--threads", "1", "--json");
    // Our steps are the agent's alone and OpenSpiel's are those of all seats, which understates the ratio for two.
    const [own, theirs] = [ours.steps / ours.seconds, run(python, "benches/openspiel_loop.py", game)];
    return { own, theirs, ratio: own / theirs };
  });
  const [own, theirs] = [rounds.map(({ own }) => own), rounds.map(({ theirs }) => theirs)].map((rates) =>
    (median(rates) / 1e6).toFixed(2),
  );
  return {
    name: `${game}: ${own} against ${theirs} million a second`,
    value: median(rounds.map(({ ratio }) => ratio)),
    least: 10,
  };
});
print(measures);
