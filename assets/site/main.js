import "./copy.js";
import "./figures.js";
import "./videos.js";
import "./menu.js";
import "./progress.js";
import "./search.js";
