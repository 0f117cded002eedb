import { digest } from '../../../base/digest.js';
import type { ChooseReading, FileReadings, ReadingQuestion } from '../readings.js';

/** `place` names the table or the file that the answers are for. */
export function createReadingChooser(
  place: string,
  readings: FileReadings,
): { choose: ChooseReading; questions: ReadingQuestion[] } {
  const questions: ReadingQuestion[] = [];
  const choose: ChooseReading = (question, options) => {
    // One answer holds for all columns of a table, or for the rows of one name in all sheets of a file.
    const subject = ['blankLabels', 'repeats'].includes(question.kind)
      ? question.columns
      : (question.namedBy?.column ?? (!question.columns && question.value));
    const id = digest(place, question.kind, options, subject);
    const chosen = options.find((option) => option === readings[id]);
    if (!chosen) questions.push({ ...question, id, options });
    return chosen ?? options[0];
  };
  return { choose, questions };
}
