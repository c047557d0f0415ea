"""From settings to results, boards, links, lessons and files. Any host can use it."""
