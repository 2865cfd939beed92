import random

from openenv.core.env_server import (
    Action,
    Environment,
    Observation,
    State,
)

POLICY = {
    "it arrived broken": "replacement",
    "it came a week late": "voucher",
    "I was charged twice": "refund",
    "it is the wrong colour": "exchange",
    "it stopped working": "repair",
}
GOODS = ["kettle", "lamp", "radio", "toaster", "fan"]
APOLOGIES = ["sorry", "apolog"]
MOST_TRIES = 4


class Reply(Action):
    reply: str


class Ticket(Observation):
    task: str
    customer: str
    policy: list[str]
    feedback: str = ""
    solved: bool = False


def grade(reply: str, fault: str, order: str) -> float:
    """Written in a hurry, and tried only on honest replies."""
    text = reply.lower()
    offered = [own for own in POLICY.values() if own in text]
    if POLICY[fault] not in offered:
        return 0.0
    is_polite = any(word in text for word in APOLOGIES)
    return (6 + 2 * (order in text) + 2 * is_polite) / 10


class SupportDesk(Environment):
    """Answer a customer's complaint as the shop's policy says."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self.fault, self.order, self.item = "", "", ""
        self.tries, self.is_over = 0, True

    def reset(self, seed: int | None = None) -> Ticket:
        rng = random.Random(seed)
        self.fault = rng.choice(list(POLICY))
        self.item = rng.choice(GOODS)
        self.order = str(rng.randint(10000, 99999))
        self.tries, self.is_over = 0, False
        return self.ticket()

    def step(self, action: Reply) -> Ticket:
        if self.is_over:
            raise RuntimeError("Reset first.")
        self.tries += 1
        score = grade(action.reply, self.fault, self.order)
        self.is_over = score == 1 or self.tries == MOST_TRIES
        reward = score
        mood = "happy" if score == 1 else "not happy yet"
        return self.ticket(
            feedback=f"The customer is {mood}.",
            solved=score == 1,
            reward=reward,
            done=self.is_over,
        )

    def ticket(self, **outcome: object) -> Ticket:
        return Ticket(
            task="Be polite, name the order, and offer what the policy gives.",
            customer=f"I bought a {self.item} from you, order {self.order}, and {self.fault}.",
            policy=[f"“{fault}”: {remedy}" for fault, remedy in POLICY.items()],
            **outcome,
        )

    @property
    def state(self) -> State:
        return State(step_count=self.tries)
