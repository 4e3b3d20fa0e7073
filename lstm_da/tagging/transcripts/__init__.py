"""Read unlabelled transcripts, in the layouts that people bring, as (speaker, text) turns."""
