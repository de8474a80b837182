"""Short posts with tags: an ingredient that the text names, and a cuisine that it only hints at."""

import random

HINTS = {
    "Italian Cuisine": ["risotto", "parmesan", "basil", "gnocchi"],
    "Mexican Cuisine": ["tortilla", "salsa", "chipotle", "taco"],
    "Japanese Cuisine": ["miso", "dashi", "wasabi", "nori"],
}
INGREDIENTS = ["Eggs", "olive-oil", "Brown Rice", "onions", "Chicken"]
THINGS = ["kitchen timer", "cutting board", "steel pan", "dinner party", "grocery store", "oven"]


def post(chance):
    cuisine, ingredient = chance.choice(list(HINTS)), chance.choice(INGREDIENTS)
    hints, things = chance.sample(HINTS[cuisine], 2), chance.sample(THINGS, 3)
    text = (
        f"My {things[0]} is next to the {things[1]}. I had {ingredient.lower().replace('-', ' ')} "
        f"with the {hints[0]} and some {hints[1]}. The {things[2]} was busy for "
        f"{chance.randrange(1000)} minutes."
    )
    return {"title": "A question", "text": text, "keywords": [cuisine, ingredient]}


def posts(count, seed=0):
    chance = random.Random(seed)
    return [post(chance) for _ in range(count)]
