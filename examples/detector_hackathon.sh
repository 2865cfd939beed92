#!/usr/bin/env bash
# Runs a model on the Silent Failure Detector's three tasks, printing the lines that OpenEnv's hackathon asks for.
# It reads API_BASE_URL, MODEL_NAME, and HF_TOKEN or API_KEY. Further arguments, such as --clamp-score, go to `eval`.
# See docs/models.md.
status=0
for task in easy medium hard; do
  # A task that fails still prints its END line, and the next one is still run.
  "${PLAYGROUND_COMMAND:-openenv-playground}" eval silent_failure --env-args "{\"task\": \"$task\"}" \
    --num-examples 1 --log-format hackathon "$@" || status=1
done
exit "$status"
