"""Find the formulas of a Markdown, LaTeX or notebook document, and what its prose says of them."""
