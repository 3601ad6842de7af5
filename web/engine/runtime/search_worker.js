/** @file Runs the engine off the page's thread. */

import { BlindSearcher } from "../blind/searcher.js";
import { serve } from "./worker_link.js";

serve(BlindSearcher);
