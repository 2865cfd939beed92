# Describes the Dockerfile's image, which has the word game at its root.
spec_version: 1
name: word_game
version: 0.1.0
type: space
runtime: docker
app: openenv-playground serve
port: 7860
validation:
  reward:
    range: [0.0, 1.0]
    oracle_tolerance: 0.0
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 512
    disk_mb: 256
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [game]
