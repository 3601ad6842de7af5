/** @file Matches watches off the page's thread. */

import { serve } from "../engine/runtime/worker_link.js";
import { Reader } from "./reader.js";

serve(Reader);
