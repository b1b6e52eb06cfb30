"""Write-back: planning, applying and undoing runs, and the review of what they propose."""
