// On a chapter's page, says which exercises the reader has begun or finished.
{
  const record = new ExerciseRecord();

  function markExercises() {
    for (const link of document.querySelectorAll("a[data-exercise]")) {
      const { draft, answer } = record.of(link.dataset.exercise);
      const title = link.closest(".exercise").querySelector(".admonition-title");
      title.querySelector(".exercise-finished")?.remove();
      if (answer !== null) {
        const badge = document.createElement("span");
        title.append(Object.assign(badge, { className: "exercise-finished", textContent: "✓ Finished" }));
        link.textContent = "Open it again in the checker";
      } else if (draft !== null) {
        link.textContent = "Continue in the checker";
      }
    }
  }

  // Back may show the page without loading it, and another tab may finish an exercise.
  for (const moment of ["pageshow", "storage"]) addEventListener(moment, markExercises);
  markExercises();
}
