import type { Dimension } from '../../../semantic/model.js';
import { phraseKey, splitIntoAtoms } from '../../../text/atoms.js';
import { chineseQuestionRules } from './chinese.js';
import { chineseTargetRules } from './chinese-targets.js';
import { type Derivation, derive, type TokenizedQuestion } from './derive.js';
import { englishQuestionRules } from './english.js';
import { englishTargetRules } from './english-targets.js';
import { compileGrammar, type QuestionGrammar } from './notation.js';

let compiled: readonly (readonly [script: RegExp, grammar: QuestionGrammar])[] | undefined;

function grammarsFor(text: string): QuestionGrammar[] {
  compiled ??= [
    [/^\P{Script=Han}*$|\p{Script=Latin}/u, compileGrammar(englishQuestionRules, englishTargetRules)],
    [/\p{Script=Han}/u, compileGrammar(chineseQuestionRules, chineseTargetRules)],
  ];
  return compiled.filter(([script]) => script.test(text)).map(([, grammar]) => grammar);
}

/** The readings of a whole message. One with both scripts is tried in both grammars. */
export function deriveMessage(question: TokenizedQuestion, rule: 'message' | 'fragment'): Derivation[] {
  return grammarsFor(question.text).flatMap((grammar) => derive(grammar, rule, question));
}

/** The grains, and the words of grouping or ranking, anywhere in a message that has no reading. */
export function deriveHints(question: TokenizedQuestion): Derivation {
  return grammarsFor(question.text).flatMap((grammar) => derive(grammar, 'hint', question, true).flat());
}

/** Whether the phrase means something under every semantic model, as "total" and "month" do. */
export function isGrammarWord(phrase: string): boolean {
  return grammarsFor(phrase).some(({ commonWords }) => commonWords.has(phraseKey(phrase)));
}

/** Whether any rule has the word. `key` is a `phraseKey`. */
export function isGrammarKey(key: string): boolean {
  return grammarsFor(key).some(({ words }) => words.has(key));
}

/** Whether it is called "month", 年份 or the like. */
export function isNamedLikeGrain({ name, names }: Pick<Dimension, 'name' | 'names'>): boolean {
  return [name, ...names].some((text) =>
    grammarsFor(text).some(
      (grammar) => derive(grammar, 'unit', { text, atoms: splitIntoAtoms(text), tokens: [] }).length > 0,
    ),
  );
}
