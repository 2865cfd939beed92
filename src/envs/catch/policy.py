def policy(obs):
    # 0 is left, 1 stay, 2 right. It never goes
    # right. Can you catch every ball?
    columns = 5
    ball = obs.info_state.index(1) % columns
    paddle = obs.info_state[-columns:].index(1)
    return 0 if ball < paddle else 1
