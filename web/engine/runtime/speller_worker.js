/** @file Runs the speller off the page's thread. */

import { serve } from "./worker_link.js";
import { Speller } from "../spelling/speller.js";

serve(Speller);
