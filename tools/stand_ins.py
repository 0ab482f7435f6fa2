"""`python -m tools.stand_ins`, after `make browser`: take the playgrounds' pictures again."""

from tools.author.stand_ins import photograph_all

if __name__ == "__main__":
    photograph_all()
