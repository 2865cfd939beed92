import random


def policy(obs):
    # There is nothing to win. Send what you like.
    roll = random.randint(1, 6)
    return {
        "tool_name": "echo_message",
        "arguments": {"message": f"I rolled {roll}"},
    }
