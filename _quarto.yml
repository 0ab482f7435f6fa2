project:
  type: website
  render: [index.qmd, docs/*.qmd, posts/*.ipynb]
  resources: [assets/banner.png, assets/media/*, assets/playgrounds/**, downloads/*]

metadata-files: [_generated/address.yml]

website:
  title: Bandits to Flight
  image: /assets/banner.png
  open-graph: true
  twitter-card: true
  search: true
  page-navigation: true
  favicon: assets/favicon.svg
  navbar:
    right:
      - { text: Book, href: book/index.html }
      - { text: PDF, href: book/bandits-to-flight.pdf }
  sidebar:
    style: floating
    contents:
      - { text: Home, href: index.qmd }
      - section: The core path
        contents:
          - posts/bandit.ipynb
          - posts/grid.ipynb
          - posts/q-learning.ipynb
          - posts/lander.ipynb
          - posts/making-dqn-work.ipynb
          - posts/did-it-learn.ipynb
          - posts/flight-simulator.ipynb
          - posts/flight-sac.ipynb
      - section: Going further
        contents:
          - posts/reward-hacking.ipynb
          - posts/four-methods.ipynb
          - posts/policy-gradients.ipynb
          - posts/imitation.ipynb
          - posts/model-based.ipynb
          - posts/self-play.ipynb
      - section: When it goes wrong
        contents:
          - posts/debugging.ipynb
      - section: Your turn
        contents:
          - posts/your-own-problem.ipynb
      - section: Manual
        contents:
          - docs/setup.qmd
          - docs/notation.qmd
          - docs/training.qmd
          - docs/reference.qmd
          - docs/benchmark.qmd
          - docs/teaching.qmd
          - docs/publishing.qmd
          - docs/next.qmd

# The posts carry their outputs, so building the site trains nothing.
execute:
  enabled: false
ipynb-filters: [tools/site/filter.py]

format:
  html:
    # Named themes load fonts from another host, and so do MathJax and KaTeX.
    theme:
      light: [default, assets/theme.scss, assets/playgrounds.scss]
      dark: [default, assets/theme.scss, assets/playgrounds.scss, assets/dark.scss]
    respect-user-color-scheme: true
    html-math-method: mathml
    highlight-style: a11y
    include-after-body: assets/site.html
    toc: true
    code-summary: Code for the figure
    grid:
      sidebar-width: 230px
      body-width: 900px
      margin-width: 170px
