project:
  type: website
  render: [index.qmd, 404.qmd, docs/*.qmd, posts/*.ipynb]
  resources:
    - /assets/*.*
    - /assets/media/*
    - /assets/playgrounds/**
    - /assets/site/*.js
    - /assets/thumbnails/*
    - /assets/vendor/**
    - /downloads/*

# The order of the lessons and of the manual. After changing it, run `make sync`.
course:
  sections:
    - title: The core path
      about: >-
        Four topics, in order: the bandit, the grid, the lander and the aircraft.
      lessons:
        - bandit
        - grid
        - q-learning
        - lander
        - making-dqn-work
        - did-it-learn
        - flight-simulator
        - flight-sac
    - title: Going further
      about: >-
        Start with [lesson 9](posts/reward-hacking.ipynb), which fixes the aircraft's task. The
        others can then be read in any order.
      lessons:
        - reward-hacking
        - four-methods
        - policy-gradients
        - imitation
        - model-based
        - self-play
    - title: When it goes wrong
      about: For any time after [lesson 4](posts/lander.ipynb).
      lessons:
        - debugging
    - title: Your turn
      about: A whole project, to copy for a problem of your own.
      lessons:
        - your-own-problem
  manual: [setup, notation, training, reference, benchmark, teaching, publishing, next]

metadata-files: [_generated/site.yml]

website:
  title: Bandits to Flight
  search: false # ours is in tools/site/search.py

# The posts carry their outputs, so building the site trains nothing.
execute:
  enabled: false
ipynb-filters: [tools/site/filter.py]

format:
  html:
    # The page, its styles and its scripts are all in assets/site.
    minimal: true
    template: assets/site/page.html
    lang: en-GB
    html-math-method: katex # which leaves the TeX for tools/site/maths.py
    section-divs: true
    toc: true
    toc-depth: 2
