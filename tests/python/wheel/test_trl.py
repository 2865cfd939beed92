"""`Rollouts`, under a stand-in trainer that has TRL's default settings and a token for each character."""

from types import SimpleNamespace

import pytest
from openenv_playground import Examples, PlaygroundError

END = "\0"


class Tokenizer:
    def encode(self, text, add_special_tokens):
        return [ord(character) for character in text]

    def decode(self, ids):
        return "".join(map(chr, ids))

    def apply_chat_template(self, messages, **keywords):
        return "".join(f"{message['role']}: {message['content']}{END}" for message in messages) + "assistant: "


class Trainer:
    """Its model gives `replies` in turn, and then nothing."""

    def __init__(self, replies=(), use_vllm=False, context=32768, sampling_mask=False, tools=(), **settings):
        usual = {"max_completion_length": 512, "chat_template_kwargs": None, "vllm_max_model_length": None}
        self.args = SimpleNamespace(**usual | settings)
        config = SimpleNamespace(get_text_config=lambda: SimpleNamespace(max_position_embeddings=context))
        self.model, self.processing_class, self.eos_token_ids = SimpleNamespace(config=config), Tokenizer(), [ord(END)]
        self.use_vllm, self.vllm_generation = use_vllm, SimpleNamespace(return_sampling_mask=sampling_mask)
        self.tools, self.replies, self.asked = tools, iter(replies), []

    def _generate_single_turn(self, prompt_ids, images, num_generations):
        # A vLLM server would take more than 1 to mean that neighbouring prompts are equal.
        assert num_generations == 1
        self.asked.append(prompt_ids)
        reply = [ord(character) for character in next(self.replies, "") + END]
        return [reply] * len(prompt_ids), [[-1.5] * len(reply)] * len(prompt_ids) if self.use_vllm else None, None


@pytest.fixture
def trl(import_beside):
    stand_ins = {"accelerate.utils": {"gather_object": list}, "datasets": {"Dataset": dict}}
    return import_beside("openenv_playground.trl", stand_ins)


def best_replies(examples):
    [episode] = examples.accepting_text_moves().demonstrations(1, as_text=True)
    return [message["content"] for message in episode["messages"][2::2]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("env_id", "options"), [("gpt_world", {"difficulty": "easy"}), ("grid_world", {}), ("wordle", {}), ("catch", {})]
)
def test_good_play_in_text_wins_under_the_defaults(trl, env_id, options):
    examples = Examples(env_id, 1, **options)
    replies = best_replies(examples)
    trainer = Trainer(replies)
    output = trl.Rollouts(examples)(["0", "0"], trainer)
    assert [own.termination_reason for own in output["conversation"]] == ["solved", "solved"]
    assert min(trl.episode_return(output["conversation"])) > 0

    prompt, completion, mask = (output[name][0] for name in ("prompt_ids", "completion_ids", "env_mask"))
    written = [token for token, is_models in zip(completion, mask, strict=True) if is_models]
    assert Tokenizer().decode(written) == END.join(replies) + END
    assert prompt + completion == trainer.asked[-1][0] + written[-len(replies[-1]) - 1 :]
    assert output["logprobs"] is None


def test_the_trainer_of_trl_1_20_generates_too(trl):
    class Older(Trainer):
        def _generate_single_turn(self, prompt_ids, images, multimodal_fields, num_generations, has_tool_images=False):
            assert multimodal_fields == {}
            return super()._generate_single_turn(prompt_ids, images, num_generations)

    output = trl.Rollouts(Examples("grid_world", size=2))(["0"], Older(["DOWN", "RIGHT"]))
    assert output["conversation"][0].termination_reason == "solved"


def test_under_vllm_every_token_has_a_log_probability(trl):
    output = trl.Rollouts(Examples("grid_world", size=2))(["0"], Trainer(["DOWN", "RIGHT"], use_vllm=True))
    assert set(output["env_mask"][0]) == {0, 1}
    assert output["logprobs"] == [[-1.5 if is_models else 0.0 for is_models in output["env_mask"][0]]]


def test_a_process_keeps_generating_until_the_others_have_finished(trl):
    others_are_playing = iter([True] * 5 + [False])
    trl.gather_object = lambda own: [*own, next(others_are_playing)]
    trainer = Trainer(["DOWN", "RIGHT"])
    output = trl.Rollouts(Examples("grid_world", size=2))(["0"], trainer)
    assert [len(rows) for rows in trainer.asked] == [1] * 5
    assert trl.episode_return(output["conversation"]) == [0.9]


def test_a_rollout_that_runs_out_of_tokens_gives_up_with_a_warning(trl):
    rollouts = trl.Rollouts(Examples("grid_world", max_steps=50), max_episode_tokens=2000)
    with pytest.warns(UserWarning, match="ran out of tokens.*max_episode_tokens is 2000"):
        output = rollouts(["0"], Trainer(["UP"] * 50))
    assert len(output["prompt_ids"][0] + output["completion_ids"][0]) <= 2000
    assert output["conversation"][0].termination_reason == "no_usable_action"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"context": 600}, "no room for a reply: the model's context is 600"),
        ({"max_completion_length": 8192}, "no room for a reply: max_episode_tokens is 8192"),
        ({"use_vllm": True, "vllm_max_model_length": 600}, "no room for a reply: vllm_max_model_length is 600"),
        ({"use_vllm": True, "sampling_mask": True}, "top_p, top_k or min_p"),
        ({"max_completion_length": None}, "max_completion_length must be set"),
        ({"tools": [print]}, "no tools"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_any_generation(trl, settings, cause):
    trainer = Trainer(**settings)
    with pytest.raises(PlaygroundError, match=cause):
        trl.Rollouts(Examples("catch"))(["0"], trainer)
    assert trainer.asked == []


def test_another_dataset_is_refused(trl):
    with pytest.raises(PlaygroundError, match="must be an example's number"):
        trl.Rollouts(Examples("catch"))([[{"role": "user", "content": "Play."}]], Trainer())
