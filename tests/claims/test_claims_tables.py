"""What the lessons on tables say about their own outputs. They plot nothing from data/."""

from quoting import Post

bandit = Post("bandit")
grid = Post("grid")
q_learning = Post("q-learning")


def test_the_ranking_of_the_bandit_rules():
    rows = ("games greedy", "epsilon-greedy", "UCB", "Thompson")  # the heading ends with "games"
    means, errors = zip(*(bandit.prints(row + " {} {}") for row in rows), strict=True)
    bandit.says("Thompson sampling wastes least")
    bandit.says("many standard errors wide, so the ranking is real")
    for k in range(len(rows) - 1):
        assert means[k] - means[k + 1] > 5 * (errors[k] + errors[k + 1])
    bandit.says("a fair chance of crowning the worst rule")
    assert 20 < bandit.prints("Greedy beat Thompson sampling in {}") < 50


def test_the_first_table_is_worse_than_chance():
    grid.says("scores far worse than the random agent")
    assert grid.prints("steps, score {}, terminated") < 5 * grid.prints("mean score {}; reached")
    assert grid.says("truncates an episode after {} steps") == grid.prints("{} steps, score")


def test_q_learning_finds_the_best_game():
    score, moves = q_learning.prints("score {} in {} moves")
    assert grid.says("The best possible episode takes {} moves") == moves
    assert q_learning.says("the value is the best score, {}") == score
    start = q_learning.prints("sweeps; the start is worth {}")
    assert q_learning.says("rise from {} at the start") == start


def test_the_cliff():
    row = "{} {} of {} {}"  # the score while exploring, the greedy runs that arrive, their score
    q_exploring, _, runs, q_greedy = q_learning.prints(f"Q-learning {row}")
    sarsa_exploring, _, _, sarsa_greedy = q_learning.prints(f"SARSA {row}")
    assert q_learning.says("as a mean of {} runs") == runs
    q_learning.says("Q-learning finds the shorter route, and earns less")
    assert q_greedy > sarsa_greedy
    assert q_exploring < sarsa_exploring
