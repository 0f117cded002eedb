/** Words in a question that ask to see the plan before it runs. */
export const showPlanFirstPattern =
  /[\s,，。.;；]*(?:(?:but |and |please )*show (?:me )?(?:the|your) plan first|(?:请)?先(?:给我|让我)?看(?:看|一下|下)?(?:计划|方案))[\s,，。.:：;；]*/i;
