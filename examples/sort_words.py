"""An environment that a very small language model can learn on a CPU. train_language_model.py uses it by default.

    openenv-playground eval examples/sort_words.py --split test

Nothing tells a player which bin is for which kind of word, so it must find that out from the reward. The splits share
no word, so remembering the training words earns nothing in the test. A language model wrote the lists.
"""

import random
from typing import Literal

from pydantic import BaseModel

BINS = {
    "A": """
        alligator alpaca ant antelope armadillo baboon badger bear beaver bee beetle bison buffalo butterfly camel cat
        caterpillar cheetah chimpanzee chipmunk cobra cougar cow coyote crocodile crow deer dog dolphin donkey dragonfly
        eagle elephant falcon ferret flamingo fox frog gazelle gecko giraffe goat gorilla grasshopper hamster hawk
        hedgehog heron hippopotamus horse hummingbird hyena iguana jaguar jellyfish kangaroo kitten koala lemur leopard
        lion lizard llama lynx monkey moose mosquito moth octopus ostrich otter owl panda panther parrot peacock pelican
        penguin pig pigeon pony porcupine puppy python rabbit raccoon rat raven reindeer rhinoceros robin salamander
        scorpion seagull shark sheep skunk sloth snail snake sparrow spider squirrel starfish stork swan tiger toad
        tortoise turtle vulture walrus wasp weasel whale wolf wombat woodpecker worm zebra
    """,
    "B": """
        almond apple apricot asparagus avocado bacon bagel banana beans biscuit blueberry bread broccoli brownie burger
        burrito butter cabbage cake candy caramel carrot cashew cauliflower celery cereal cheddar cheese cheesecake
        cherry chocolate cinnamon coconut cookie croissant cucumber cupcake curry custard doughnut dumpling eggplant
        flour garlic grape gravy ham honey hummus jam ketchup lasagna lemon lentils lettuce mango marmalade mayonnaise
        meatball melon mozzarella muffin mustard noodles oatmeal omelette onion pancake papaya pasta pastry peach peanut
        pear peas pickle pie pineapple pistachio pizza plum popcorn porridge potato pretzel pudding pumpkin radish
        raisin raspberry ravioli rice risotto salad salami salsa sandwich sausage sorbet soup spaghetti spinach steak
        stew strawberry sugar sushi syrup taco toast tofu tomato tortilla turnip vanilla waffle walnut watermelon yogurt
        zucchini
    """,
    "C": """
        accountant actor actress archaeologist architect astronaut astronomer athlete auditor baker banker barber
        bartender biologist bishop blacksmith bricklayer butcher butler carpenter cashier chef chemist clerk coach
        comedian composer consultant courier dancer dentist designer detective diplomat doctor driver drummer economist
        editor electrician engineer farmer firefighter fisherman florist gardener geologist hairdresser historian
        illustrator inspector interpreter janitor jeweler journalist judge lawyer librarian lifeguard locksmith magician
        maid manager mathematician mayor mechanic merchant midwife miner monk musician nanny novelist nurse optician
        painter paramedic pharmacist philosopher photographer physicist pianist pilot plumber poet policeman postman
        potter priest professor programmer psychologist publisher receptionist referee reporter sailor salesman
        scientist sculptor secretary senator shepherd sheriff shoemaker singer soldier surgeon tailor teacher technician
        therapist translator tutor veterinarian violinist waiter waitress weaver welder
    """,
    "D": """
        algeria amsterdam argentina athens australia austria baghdad bangkok barcelona beijing belgium berlin bolivia
        boston brazil brussels budapest bulgaria cairo canada chicago colombia copenhagen croatia cuba dallas delhi
        denmark denver dubai dublin ecuador edinburgh egypt ethiopia finland france geneva germany ghana glasgow greece
        havana helsinki houston hungary iceland india indonesia iran iraq ireland israel istanbul italy jakarta jamaica
        japan kenya korea kyoto lagos lebanon lima lisbon liverpool london madrid malaysia manila melbourne mexico miami
        milan mongolia montreal morocco moscow mumbai munich nairobi naples nepal nigeria norway oslo pakistan paris
        peru poland portugal prague romania rome russia scotland seattle senegal seoul serbia shanghai singapore spain
        stockholm sweden switzerland sydney tanzania thailand tokyo toronto uganda ukraine vancouver venezuela venice
        vienna vietnam warsaw zurich
    """,
}
TASKS = [(word, name) for name, words in BINS.items() for word in words.split()]
SPLITS = {"train": [task for at, task in enumerate(TASKS) if at % 3], "test": TASKS[::3]}


class Choice(BaseModel):
    bin: Literal["A", "B", "C", "D"]


class Question(BaseModel):
    message: str
    reward: float = 0.0
    done: bool = False


class SortWords:
    """Put the word in bin A, B, C or D. Each bin is for one kind of word, and the right bin earns 1."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def list_splits(self) -> list[str]:
        return list(SPLITS)

    def list_tasks(self, split: str) -> list[dict[str, str]]:
        return [{"word": word} for word, _ in SPLITS[split]]

    def num_tasks(self, split: str) -> int:
        return len(SPLITS[split])

    def reset(self, seed: int | None = None, split: str = "train", index: int | None = None) -> Question:
        tasks = SPLITS[split]
        word, self.bin = random.Random(seed).choice(tasks) if index is None else tasks[index]
        self.is_over = False
        # A question makes a small model attend to the word's meaning far more than a field such as "word: tiger" does.
        return Question(message=f"What is {word}?")

    def step(self, action: Choice) -> Question:
        if self.is_over:
            raise RuntimeError("The word has been sorted. Reset first.")
        self.is_over = True
        return Question(message="Sorted.", reward=float(action.bin == self.bin), done=True)
