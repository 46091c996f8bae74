/** The English that Ask knows. The rules in `intents.ts` are written in these meanings, not in words. */
import { slips } from './spelling';

/** A phrase has `_` between its words, and `a/b` is `a` and `ab`. */
const MEANINGS = {
  // The frame of a question
  what: 'what whats which',
  who: 'who whom whos whose anyone anybody someone somebody which_people which_team/s what_team which_user/s what_user/s',
  why: 'why whys how_come reason/s',
  where: 'where wheres whereabouts anywhere everywhere',
  how: 'how hows',
  when: 'when what_time',
  if: 'if suppose assume assuming imagine before in_case',
  not: 'not no never nobody no_one nothing none without dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant cannot wont lack/s/ing yet_to',
  but: 'except excluding apart_from other_than but_not ignoring',
  and: 'and plus as_well_as along_with together_with',
  or: 'or versus vs',
  from: 'from out_of off_of',
  to: 'to into onto towards',
  by: 'by',
  in: 'in inside within under across',
  on: 'on upon on_top_of',
  of: 'of for s',
  with: 'with',
  it: 'it this that here',
  me: 'i we im ive weve',

  // What is asked for
  tables: 'tables datasets views',
  columns: 'columns fields cols attributes',
  jobs: 'jobs pipelines notebooks processes workflows dags etl scripts tasks queries',
  dashboards: 'dashboards reports dashes',
  models: 'models',
  metrics: 'metrics measures kpis widgets tiles charts',
  table: 'table dataset view tbl',
  column: 'column field col attribute',
  metric: 'metric measure kpi',
  job: 'job pipeline notebook process workflow dag script task',
  dashboard: 'dashboard dash report board genie_space alert',
  model: 'model',
  storage: 'topic volume bucket path folder file stream',
  place: 'catalog catalogue layer database namespace domain',
  schema: 'schema structure ddl',

  // Lineage
  lineage:
    'lineage trace tracing graph follow walk journey dependency_graph dependency_tree provenance_graph track',
  upstream:
    'upstream upstreams up_stream above sources source origin/s parent/s ancestor/s ancestry input/s dependencies deps backward/s back upward/s feeder/s predecessors behind',
  downstream:
    'downstream downstreams down_stream below dependant/s dependent/s children child descendant/s consumer/s output/s forward/s onward/s downward/s usage/s target/s destination/s successors reverse_dependencies',
  asSource: 'as_source as_a_source as_input as_an_input as_a_dependency as_a_parent as_an_upstream',
  up: 'up',
  down: 'down',
  directly: 'direct/ly immediate/ly first_level first_hop',
  hops: 'hop/s level/s step/s layers deep depth',
  flows:
    'feed/s/ing flow/s/ed/ing go/es gone went end_up ends_up ended_up ending_up wind_up winds_up land/s/ed/ing reach/es/ed/ing propagate/s/d propagating spread/s drive/s driving power/s/ing contribute/s/d contributing supply supplies travel/s make_up makes_up lead/s_to provide/s send/s sent copied exported passed_on leak/s/ed/ing influence/s determine/s going spread_to underlie/s underpin/s get/s_into make/s_its_way make_their_way find/s_its_way find_their_way',
  takes:
    'depend/s/ed/ing dependent_on rely relies relied relying use/s using consume/s consuming reference/s referencing pull/s/ed/ing inherit/s come/s came coming originate/s/d originating need/s_data require/s derive/s draw/s hang/s_off sit/s_on take/s_data get/s_its get/s_data get/s_their getting_its source_its stem/s receive/s receiving ingest/s/ing join/s/ed hanging_off feed/s/ing_off lean/s/ed_on drew follows source_from what_sources_from take/s_as_input run/s_off work/s_off',
  fed: 'fed sourced based driven powered supplied composed taken trained influenced determined',
  used: 'used consumed referenced needed required shown displayed relied_on depended_on',
  writes:
    'write/s writing wrote writer/s producer/s insert/s/ing append/s merge/s overwrite/s maintain/s refresh/es/ing update/s updating load/s/ing touch/es put/s_data overwriting put/s_rows',
  fills:
    'populate/s populating produce/s producing create/s creating build/s building generate/s generating fill/s/ing materialise/s materialize/s compute/s calculate/s',
  written: 'written loaded refreshed updated maintained overwritten inserted',
  filled:
    'populated produced created built generated filled made materialised materialized assembled constructed compiled aggregated extracted stitched_together pieced_together rolled_up',
  reads:
    'read/s/ing reader/s query querying queried access/es/ed/ing look/s/ed/ing_at viewed opened touched select/s_from',
  computed: 'calculated computed derived defined worked_out transformed put_together',
  formula:
    'formula/s expression/s logic calculation/s calc derivation transformation/s transform/s definition sql math/s computation',
  provenance: 'provenance',
  run: 'run/s ran running execution/s executed',
  owner:
    'talk_to_about speak_to go_to_for point_of_contact look/s_after owner/s own/s/ed ownership responsible in_charge maintainer/s steward belong/s contact ask_about talk_to',
  tags: 'certified tag/s label/s',
  tagged: 'tagged labelled labeled classified marked flagged',
  describe: 'describe description detail/s info information tell_me_about overview open metadata',
  meaning: 'explain mean/s',
  holds:
    'contain/s/ing hold/s/ing held store/s/d storing live/s keep/s kept include/s located appear/s show/s_up turn/s_up surface/s exist/s carry carries',

  // Changes that are planned
  breaks:
    'break/s/ing breakage impact/s/ed affect/s/ed/ing effect/s blast_radius consequence/s fallout safe/ly at_risk hit suffer/s hurt/s blow/s_up ripple knock_on implications damage stop/s_working explode/s die/s go/es_stale contaminated infected polluted fall/s_over',
  happens: 'happen/s/ing',
  tell: 'notify warn inform alert_first heads_up need_to_tell should_i_tell do_i_tell to_tell need/s_to_know notified warned told complain/s care/s notice yell scream be_upset miss',
  drop: 'drop/s dropping delete/s deleting deletion remove/s removing removal deprecate deprecating get_rid getting_rid got_rid kill/ing retire retiring decommission/ing nuke go/es_away went_away disappear/s sunset/ting clean_up cleanup',
  dropped: 'dropped deleted removed disappeared',
  rename: 'rename/s renaming new_name change_the_name changing_the_name',
  renamed: 'renamed',
  retype: 'retype/d retyping cast/ing recast widen/ing narrow/ing convert/ing',
  type: 'type/s datatype/s dtype',
  typename: 'int integer bigint smallint long string varchar decimal double float boolean bool numeric',
  values:
    'values contents meaning semantics unit/s backfill/ed/ing recalculate/d recompute/d restate/d restating redefine/d redefining new_logic new_formula new_definition new_calculation rescale rounding corrupt/ed garbage',
  change: 'change changing alter/ing modify modifying modification/s edit/ing tweak switch/ing',
  changed:
    'changes make_changes making_changes changed came_or_went modified altered edited different difference/s diff changelog history drift/ed whats_new anything_new',
  added: 'added new',

  // Trouble
  fail: 'fail/s/ure/ures outage crash/es goes_down go_down is_down went_down stop/s/ped',
  failing: 'failing failed red erroring error/s errored on_fire unhealthy trouble incident/s crashed',
  late: 'late stale delayed overdue lagging outdated out_of_date behind_schedule',
  warned: 'warn_level warning/s',
  wrong:
    'wrong incorrect off weird odd strange funny bad suspicious fishy inaccurate unexpected mismatch/ed mismatching discrepancy nonsense messed_up inflated doubled duplicated duplicates too_low too_high so_low so_high',
  symptom:
    'low/er high/er spike/d/s spiking jump/ed dip/ped fell fall/ing tanked halved plummeted null/s empty blank zero/s negative flat add_up match/es right correct',
  broken: 'broken broke',
  cause:
    'root_cause/s cause/s/d causing rca debug/ging diagnose investigate troubleshoot culprit suspect/s blame what_happened whats_up whats_going_on going_on the_matter fault',
  rerun: 'rerun re_run run_again rerunning',
  problem: 'problem/s issue/s',
  quality:
    'everything_ok everything_okay everything_fine safe_to_use ok_to_use quality dq health healthy expectation/s checks tests assertion/s badge pass/ed/ing trust/ed trustworthy reliable green status_of on_time',
  fine: 'ok okay fine good alright',
  fresh: 'fresh freshness up_to_date how_current how_recent how_old sync/ed/ing lag',
  unused: 'unused dead orphan/ed/s abandoned obsolete idle unread unqueried unreferenced what_can_go',
  droppable: 'can_be_deleted can_be_dropped can_be_removed can_go',
  missing: 'missing incomplete gap/s absent how_complete cant_see dont_see',
  coverage: 'coverage',

  // Personal data
  personal: 'pii personal personally_identifiable sensitive gdpr privacy',
  policy:
    'against_a_policy isnt_allowed arent_allowed not_supposed_to disallowed prohibited policy policies violation/s violate/s/d violating breach/es/ed/ing compliance compliant noncompliant forbidden shouldnt should_not not_allowed rule/s',
  erase: 'erase erasing erasure forget forgotten dsar rtbf purge wipe scrub deletion_request delete_request',
  record:
    'article_30_record/s processing_record/s article_30 art_30 ropa record_of_processing records_of_processing',
  untagged:
    'untagged unlabelled unlabeled unclassified inherit_it inherited_personal inherited_pii inherit/s_personal inherit/s_pii status_inherited',
  residual: 'residual residue leftover/s left_over left_behind linger/s/ing',
  protected: 'protected masked hashed encrypted anonymised anonymized pseudonymised pseudonymized',
  possible: 'possible possibly potential/ly might maybe',

  find: 'find search/ing locate look_up lookup look_for looking_for grep',
  named: 'named called matching mention/s/ing like_the_name in_the_name in_their_name in_its_name related_to',

  /** What lineage cannot tell. */
  beyond:
    'read_access write_access access_to give_access select rows row gb tb bytes records row_count how_much how_big how_large how_long how_often size sum average avg median sample preview cost/s expensive spend slow/er/ly faster optimise optimize speed_up performance permission/s privilege/s grant/s/ed revoke has_access have_access can_access can_see allowed_to password/s predict will_be schedule/d cluster/s partition/s/ed index compare best biggest largest smallest most least top highest lowest joke poem weather translate me_access',
};

export type Meaning = keyof typeof MEANINGS;

/** Words that change nothing about which answer is meant. */
const FILLER = `
  a an the is are was were be been being am do does did done doing has have had having will would
  could can should shall may must ll d ve re m t its their them they these those there theres thats my our your me us you
  he she his her some any all every each both either other others else everything anything something thing/s stuff
  show/s/ing list give get/s/ting got see tell know want/s/ed wanna need/s like let/s please pls plz thanks thank thx hi hey
  hello quick/ly question just really actually exactly basically currently now right_now today at_the_moment still also
  too again even ever only so then than as at about around via through over after while because since but however
  full whole entire complete end_to_end all_the_way ultimately eventually finally originally original first last latest
  recent/ly lately current data number/s figure/s value result/s total/s name/s way/s kind/s sort/s bit lot/s much many
  one/s look/s/ed/ing seem/s/ed appear_to think/ing wonder/ing plan/s/ning going_to gonna about_to try/ing consider/ing
  help check find_out figure_out work_out understand curious idea sure make_sure makes making say/s/ing said ask/s/ed/ing
  team/s people person user/s colleague/s boss manager auditor/s audit legal stakeholder/s folks engineer/s analyst/s
  asset/s object/s system/s place/s location_of lakehouse warehouse databricks headwater prod production
  analysis assessment summary status state map chain tree out off_the_top anymore any_more longer already
  very quite pretty totally completely suddenly somehow urgent/ly asap paged ticket request morning tonight overnight
  indirect/ly transitive/ly direct/ly_or_indirect/ly direct/ly_and_indirect/ly
  raw copy copies class category how_many how_far far possible_to able yes well hmm um somewhere any_idea
  im_new new_here new_to root ultimate every single main key various specific particular relevant related exact proper properly probably apparently usually normally ok_so sorry guys fyi btw ugh argh omg wtf heck earth involving concerning regarding yet whether check_if see_if know_if wonder/ing_if me_if curious_if sure_if these_days nowadays at_all anyway honestly roughly next basically somebody_else go_on_to id_like id_rather whoever whatever afterwards sitting stop_there directly_or_not for_me for_us
  can_someone can_somebody could_someone could_somebody cheers ta kindly no_rush good_morning good_afternoon good_evening in_advance at_most no_more_than top_of in_here
  all_levels column_level table_level every_night every_day edges our_own my_own step_by_step on_earth such dont_know dont_remember cant_remember cant_recall cant_tell couldnt_tell never_understood no_idea no_clue not_sure
`;

/** `feed/s/ing_in` is `feed in`, `feeds in` and `feeding in`. */
function formsOf(entry: string): string[] {
  return entry
    .split('_')
    .map((word) => word.split('/'))
    .map(([stem, ...endings]) => [stem, ...endings.map((ending) => stem + ending)])
    .reduce((phrases, forms) => phrases.flatMap((phrase) => forms.map((form) => `${phrase} ${form}`)));
}

/** Null is a filler. A meaning outranks being one. */
const KNOWN = new Map<string, Meaning | null>(
  [[null, FILLER] as const, ...(Object.entries(MEANINGS) as [Meaning, string][])].flatMap(
    ([meaning, entries]) =>
      (entries.match(/\S+/g) ?? []).flatMap(formsOf).map((form) => [form, meaning] as const),
  ),
);
const WORDS = new Set([...KNOWN.keys()].filter((form) => !form.includes(' ')));
const WORDS_OF_PHRASES = new Set([...WORDS, ...[...KNOWN.keys()].flatMap((form) => form.split(' '))]);

export const LONGEST_PHRASE = 3;

/** Undefined for words that are not known. */
export function meaningOf(words: string[]): Meaning | null | undefined {
  return KNOWN.get(words.join(' '));
}

/** The nearest known word, if any is near. A short word with another first letter is another word: "tall", "all". */
export function respelt(word: string): string {
  if (WORDS_OF_PHRASES.has(word)) return word;
  const near = [...WORDS_OF_PHRASES]
    .filter((known) => known[0] === word[0] || known.length > 5 || known.startsWith(word[1] + word[0]))
    .map((known) => ({ known, cost: slips(word, known) }))
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost || b.known.length - a.known.length);
  return near[0]?.known ?? word;
}
