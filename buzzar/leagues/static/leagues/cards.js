// The button that prints a league's table cards.

import { onClick } from "../rooms/dom.js";

onClick("print", () => print());
