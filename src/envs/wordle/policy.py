import random
import re


def policy(obs, legal_actions):
    # Keeps the letters that are in their place.
    # What do the Y and X marks rule out?
    text = obs.messages[0]["content"]
    words = [action["message"][1:-1] for action in legal_actions]
    for guess, marks in re.findall(r"\[(\w+)\]\nFeedback:\n.*\n(.*)", text):
        placed = [i for i, mark in enumerate(marks.split()) if mark == "G"]
        words = [w for w in words if all(w[i] == guess[i] for i in placed)] or words
    return f"[{random.choice(words)}]"
