/** @file Runs the speller off the page's thread. */

import { serve } from "../blind/connection.js";
import { Speller } from "./speller.js";

serve(Speller);
