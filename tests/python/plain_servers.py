"""Hand-written servers without a socket, one under each prefix. All play one game: say the number that is shown."""

import random
import socket
import uuid
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import Body, FastAPI, Header, HTTPException, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from pydantic import BaseModel

# A right answer pays this much, and an episode has two questions.
PAY = {"easy": 1.0, "hard": 3.0}
root = FastAPI()


class Game:
    def __init__(self, task="easy", seed=None):
        if task not in PAY:
            raise HTTPException(400, f"unknown task {task}; the tasks are easy, hard")
        self.task, self.random, self.step_count = task, random.Random(seed), 0
        self.number = self.random.randrange(4)

    def look(self):
        return {"number": self.number}

    def step(self, said):
        if self.step_count == 2:
            raise HTTPException(400, "the episode is over")
        reward, self.number = PAY[self.task] * (said == self.number), self.random.randrange(4)
        self.step_count += 1
        return {"observation": self.look(), "reward": reward, "done": self.step_count == 2, "info": {}}


class Say(BaseModel):
    said: Literal[0, 1, 2, 3]


class Start(BaseModel):
    task_id: Literal["easy", "hard"] = "easy"
    seed: int | None = None


def mounted(build):
    app, games = FastAPI(title=build.__name__), {}

    def game(key=None):
        if key not in games:
            raise HTTPException(404, "unknown session")
        return games[key]

    build(app, games, game)
    if build.__name__ == "in_body":
        app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])
    root.mount(f"/{build.__name__}", app)


@mounted
def one_for_all(app, games, game):
    @app.post("/reset")
    def reset(start: Start):
        games[None] = Game(start.task_id, start.seed)
        return game().look()

    @app.post("/step")
    def step(say: Say):
        return game().step(say.said)

    app.get("/state")(lambda: {"step_count": game().step_count})
    app.get("/secrets")(lambda: "not for a relay")


@mounted
def false_sessions(app, games, game):
    """It hands out ids, and has one episode all the same."""

    @app.post("/reset")
    def reset(task: str = "easy", seed: int | None = None):
        games[None] = Game(task, seed)
        return {"observation": game().look(), "episode_id": uuid.uuid4().hex}

    @app.post("/step")
    def step(say: Say, episode_id: str | None = None):
        return game().step(say.said)

    @app.get("/state")
    def state(episode_id: str | None = None):
        return {"step_count": game().step_count}


@mounted
def in_body(app, games, game):
    class Move(BaseModel):
        session_id: str
        action: Say

    app.get("/tasks")(lambda: [{"task_id": name} for name in PAY])

    @app.post("/reset/{task_id}")
    def reset(task_id: str, seed: int | None = None):
        key = uuid.uuid4().hex
        games[key] = Game(task_id, seed)
        return {"session_id": key, "observation": game(key).look()}

    @app.post("/step")
    def step(move: Move):
        result = game(move.session_id).step(move.action.said)
        return {
            "state": result["observation"],
            "reward": {"total": result["reward"], "style": 2},
            "done": result["done"],
        }

    @app.get("/state/{session_id}")
    def state(session_id: str):
        return {"step_count": game(session_id).step_count}


@mounted
def in_header(app, games, game):
    @app.post("/api/reset")
    def reset(start: Start, response: Response):
        key = response.headers["X-Session-Id"] = uuid.uuid4().hex
        games[key] = Game(start.task_id, start.seed)
        return game(key).look()

    @app.post("/api/step")
    def step(said: int, request: Request):
        result = game(request.headers.get("x-session-id")).step(said)
        return {**result["observation"], "reward": result["reward"], "done": result["done"]}

    @app.get("/api/state")
    def state(x_session_id: str = Header()):
        return {"step_count": game(x_session_id).step_count}


@mounted
def named_by_caller(app, games, game):
    """The id that it hands out is the episode's, and not the session's."""

    @app.post("/reset")
    def reset(start: Start, x_session_id: str = Header("usual")):
        games[x_session_id] = Game(start.task_id, start.seed)
        return {"observation": game(x_session_id).look(), "episode_id": uuid.uuid4().hex}

    @app.post("/step")
    def step(say: Say, x_session_id: str = Header("usual")):
        return game(x_session_id).step(say.said)


@mounted
def untyped(app, games, game):
    @app.post("/reset")
    def reset(start: dict[str, Any]):
        games[None] = Game(start.get("task", "easy"), start.get("seed"))
        return game().look()

    @app.post("/step")
    def step(body: dict[str, Any]):
        return game().step(body["action"]["said"])


def with_untyped_step(app, games, game, said_in, **described):
    @app.post("/reset")
    def reset(start: Start):
        games[None] = Game(start.task_id, start.seed)
        return game().look()

    @app.post("/step")
    def step(body: Annotated[dict[str, Any], Body(**described)]):
        return game().step(said_in(body))


@mounted
def with_example(app, games, game):
    with_untyped_step(app, games, game, lambda body: body["said"], examples=[{"said": 1}])


@mounted
def with_complaints(app, games, game):
    def said_in(body):
        try:
            return Say(**body).said
        except ValueError as error:
            raise HTTPException(422, f"Invalid action: {error}") from None

    with_untyped_step(app, games, game, said_in)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(root, log_level="critical")).run([listener])
