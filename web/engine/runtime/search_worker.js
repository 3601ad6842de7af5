/** @file Runs the engine off the page's thread. */

import { serve } from "./worker_link.js";
import { Engine } from "../blind/searcher.js";

serve(Engine);
