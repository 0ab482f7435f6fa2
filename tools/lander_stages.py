"""The command that data/lander_stages.json names. It trains a lander, and writes that file."""

from tools.author.lander_stages import store_stages

if __name__ == "__main__":
    store_stages(command="python -m tools.lander_stages")
