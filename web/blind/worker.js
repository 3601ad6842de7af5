/** @file Runs the engine off the page's thread. */

import { serve } from "./connection.js";
import { Engine } from "./engine.js";

serve(Engine);
