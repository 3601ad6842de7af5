/** @file Runs the speller off the page's thread. */

import { Speller } from "../spelling/speller.js";
import { serve } from "./worker_link.js";

serve(Speller);
