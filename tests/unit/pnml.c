#include "nets.h"
#include "pnml/xml.h"

#define P_AND_T "<place id='p'/><transition id='t'/>"
#define PLACE(labels) PNML("\n<place id='p'>" labels "</place>")
#define TRANSITION(labels) PNML("<transition id='u'/>\n<transition id='t'>" labels "</transition>")
#define ARC(rest) PNML(P_AND_T "\n<arc source='p' target='t'" rest "</arc>")

// `p=1/3` is a place with its marking and capacity; `t(in p 2)` a transition with an arc.
static char *describe(const Loaded *loaded) {
  static const char *const kinds[] = {"in", "out", "read", "inhibitor", "reset"};
  if (loaded->status != STATUS_OK)
    return g_strdup(diagnostics_at(loaded->diagnostics, 0)->message);
  const Net *net = loaded->model->net;
  GString *text = g_string_new(NULL);
  for (const Place *p = net->places; p < net->places + net->place_count; p++) {
    g_string_append_printf(text, "%s=%" G_GINT64_FORMAT, p->name, p->marking);
    if (p->capacity != NO_CAPACITY)
      g_string_append_printf(text, "/%" G_GINT64_FORMAT, p->capacity);
    g_string_append_c(text, ' ');
  }
  for (const Transition *t = net->transitions; t < net->transitions + net->transition_count; t++) {
    g_string_append_printf(text, "%s(", t->name);
    for (const Arc *arc = t->arcs; arc < t->arcs + t->arc_count; arc++)
      g_string_append_printf(text, "%s%s %s %" G_GINT64_FORMAT, arc > t->arcs ? ", " : "",
                             kinds[arc->kind], net->places[arc->place].name, arc->weight);
    g_string_append(text, ") ");
  }
  return g_strchomp(g_string_free(text, false));
}

static void reads_bytes(const char *xml, size_t length, PnmlNaming naming, const char *wanted) {
  g_autoptr(Loaded) loaded = load_bytes(xml, length, naming, 0);
  g_autofree char *got = describe(loaded);
  expect_text(got, wanted);
}

static void reads(const char *xml, const char *wanted) {
  reads_bytes(xml, strlen(xml), PNML_READABLE_NAMES, wanted);
}

// The fault is on the second line.
static void refuses(const char *xml, const char *cause) {
  g_autoptr(Loaded) loaded = load_net(xml);
  expect_refusal(loaded, 2, cause);
}

static const char PAGES[] = PNML(
    "<arc source='far' target='t'><inscription><text> 2 </text></inscription></arc>"
    "<referencePlace id='far' ref='near'/><transition id='t'/>"
    "<page id='h'><referencePlace id='near' ref='p'/><referenceTransition id='r' ref='t'/>"
    "<place id='p'><initialMarking><graphics><offset/></graphics><text>3</text></initialMarking>"
    "</place><place id='q'/><arc source='r' target='q'/></page>");

static void pages_and_references(void) {
  reads(PAGES, "p=3 q=0 t(in p 2, out q 1)");
  reads("<x:pnml xmlns:x='urn:x'><x:net><x:place id='p'/></x:net></x:pnml>", "p=0");
  refuses(PNML("\n<referencePlace id='a' ref='b'/><referencePlace id='b' ref='a'/>"), "circle");
  refuses(PNML(P_AND_T "\n<referencePlace id='a' ref='t'/>"), "'t' is a transition");
  refuses(PNML("\n<referencePlace id='a' ref='b'/>"), "has the id 'b'");
}

static void broken_structure(void) {
  refuses(PNML(P_AND_T "\n<place id='t'/>"), "already belongs to the transition on line 1");
  refuses(PNML("\n<place/>"), "has no 'id'");
  refuses(PNML(P_AND_T "\n<arc source='p' target='p'/>"), "joins two places");
  refuses(PNML(P_AND_T "\n<arc source='p' target='x'/>"), "has the id 'x'");
  refuses("<pnml><net id='a'/>\n<net id='b'/></pnml>", "more than one net");
  refuses("<pnml><net id='a'/>\n<place id='p'/></pnml>", "<place> in <pnml>");
  refuses(PNML(P_AND_T "\n<Place id='q'/>"), "<Place> in <page>");
  refuses("<pnml><net/>\n<feature isColored='true'/></pnml>", "coloured");
  refuses("\n<pnml/>", "no net");
  refuses("\n", "empty");
  refuses("\n<html/>", "not PNML");
  refuses("<pnml>\n<net id='a'/></pnml>", "no places or transitions");
  refuses("<pnml>\n<net id='a'>", "ends before this <net>");
  refuses("<pnml>\n<net></pnml>", "mismatched tag");
}

static void markings_and_capacities(void) {
  reads(PLACE("<initialMarking><value>2</value></initialMarking>"), "p=2");
  reads(PLACE("<initialMarking><value>Default,2,Red,0</value></initialMarking>"), "p=2");
  reads(PLACE("<initialMarking><toolspecific/>2.0</initialMarking>"), "p=2");
  reads(PLACE("<initialMarking><text/></initialMarking>"), "p=0");
  reads(PLACE("<capacity><value>0</value></capacity>"), "p=0");
  reads(PLACE("<toolspecific><capacity>4</capacity></toolspecific>"), "p=0/4");
  reads(PNML("<place id='p' initialMarking='5' invariant='&lt; inf'/>"), "p=5");
  reads("<pnml><net><place id='p'/><finalmarkings><marking><place idref='p'><text>1</text></place>"
        "</marking></finalmarkings></net></pnml>",
        "p=0");
  refuses(PLACE("<initialMarking>-1</initialMarking>"), "negative");
  refuses(PLACE("<initialMarking>1,000</initialMarking>"), "not a whole number");
  refuses(PLACE("<initialMarking>1.000</initialMarking>"), "not a whole number");
  refuses(PLACE("<initialMarking>99999999999999999999</initialMarking>"), "beyond 64 bits");
  refuses(PLACE("<initialMarking count='3'/>"), "not a number");
  refuses(PLACE("<initialMarking>1</initialMarking><marking>2</marking>"), "given twice");
  refuses(PLACE("<initialMarking>2</initialMarking><capacity>1</capacity>"), "its capacity");
}

static void kinds_of_arc(void) {
  reads(ARC("><type value='normal'/><inscription><value>Default,3</value></inscription>"),
        "p=0 t(in p 3)");
  reads(ARC("><type value='inhibitor'/><inscription/>"), "p=0 t(inhibitor p 1)");
  reads(ARC(" type='tapnInhibitor' inscription='[0,inf)' weight='2'>"), "p=0 t(inhibitor p 2)");
  reads(ARC(" inscription='1' weight='2'>"), "p=0 t(in p 2)");
  reads(ARC("><arctype><text>reset</text></arctype>"), "p=0 t(reset p 1)");
  reads(ARC("><toolspecific><type>TEST</type></toolspecific>"), "p=0 t(read p 1)");
  reads(ARC("><type><text>biflow</text></type>"), "p=0 t(in p 1, out p 1)");
  reads(PNML(P_AND_T "<inhibitorArc source='p' target='t'/>"), "p=0 t(inhibitor p 1)");
  refuses(ARC(" type='equal'>"), "unknown type of arc 'equal'");
  refuses(ARC(" type='read'><type value='reset'/>"), "given twice");
  refuses(ARC(" weight='2' inscription='3'>"), "given twice");
  refuses(ARC(" weight='0.5'>"), "'0.5' is not a whole number");
  refuses(ARC(" weight='0' type='inhibitor'>"), "of weight 0");
  refuses(PNML(P_AND_T "\n<arc source='t' target='p' type='inhibitor'/>"), "from a transition");
}

static void richer_nets_are_refused(void) {
  refuses("<pnml>\n<net type='http://www.pnml.org/grammar/symmetricnet'/></pnml>", "coloured");
  refuses(PLACE("<hlinitialMarking><structure><all/></structure></hlinitialMarking>"), "coloured");
  refuses(PLACE("<initialMarking>Red,1,Blue,1</initialMarking>"), "'Red' and 'Blue'");
  refuses(PLACE("<invariant>&lt;= 3</invariant>"), "timed");
  refuses(PLACE("<leak>1</leak>"), "<leak> in <place>");
  refuses(PNML(P_AND_T "\n<module id='m'/>"), "<module> in <page>");
  refuses(ARC(" inscription='[1,4]'>"), "timed");
  refuses(ARC(" type='transport'>"), "timed");
  refuses(TRANSITION("<guard>x > 1</guard>"), "data");
  refuses(TRANSITION("<delay><interval><cn>1</cn><ci>infty</ci></interval></delay>"), "timed");
  refuses(TRANSITION("<interval from='1' to='2'/>"), "timed");
  refuses(TRANSITION("<type><text>XOR</text></type>"), "XOR");
  refuses(TRANSITION("<priority><value>2</value></priority>"), "priorities");
  refuses(TRANSITION("<timed><value>true</value></timed>"), "immediate");
  refuses(TRANSITION("<timed>true</timed><rate>0.0</rate>"), "rates of zero");
  refuses(TRANSITION("<toolspecific><property key='distributionType'>UNIFORM</property>"
                     "</toolspecific>"),
          "timed");
}

#define DOTS(count, colour)                                                                        \
  "<subterm><numberof><subterm><numberconstant value='" count "'><positive/></numberconstant>"     \
  "</subterm><subterm>" colour "</subterm></numberof></subterm>"
#define DOT "<useroperator declaration='dot'/>"
#define HIGH(label, terms)                                                                         \
  "<" label "><text>?</text><structure><add>" terms "</add></structure></" label ">"

static void plain_tokens_in_high_level_labels(void) {
  reads("<pnml><declaration><structure><declarations><namedsort id='dot'><dot/></namedsort>"
        "</declarations></structure></declaration><net><place id='p' initialMarking='3'>"
        "<type><text>dot</text><structure><usersort declaration='dot'/></structure></type>" HIGH(
            "hlinitialMarking", DOTS("2", DOT) DOTS("1", "<dotconstant/>")) "</place></net></pnml>",
        "p=3");
  reads(ARC(">" HIGH("hlinscription", DOTS("4", DOT))), "p=0 t(in p 4)");
  reads(ARC(" weight='2'>" HIGH("hlinscription", DOTS("1", DOT))), "p=0 t(in p 2)");
  refuses(ARC(" weight='2'>" HIGH("hlinscription", DOTS("3", DOT))), "given twice");
  refuses(ARC(">" HIGH("hlinscription", DOTS("1", "<variable refvariable='x'/>"))), "coloured");
  refuses(ARC(">" HIGH("hlinscription", DOTS("1", "<numberconstant value='2'/>"))), "coloured");
  refuses(PLACE(HIGH("hlinitialMarking", DOTS("1", "<useroperator declaration='red'/>"))),
          "coloured");
}

static void labels_in_unusual_places(void) {
  reads(PLACE("<toolspecific tool='x'><placeCapacity capacity='2'/></toolspecific>"), "p=0/2");
  reads(PLACE("<toolspecific tool='x' capacity='2'/>"), "p=0/2");
  reads(PLACE("<initialMarking><text value='2'/></initialMarking>"), "p=2");
  reads(PLACE("<initialMarking value='2'><text/></initialMarking>"), "p=2");
  reads(PLACE("<initialMarking x='1' y='2'><offset/></initialMarking>"), "p=0");
  reads(PNML("<place id='p' initialTokens='2'><position x='1' y='2'/></place>"), "p=2");
  reads(ARC("><toolspecific tool='x' type='inhibitor'/>"), "p=0 t(inhibitor p 1)");
  reads(TRANSITION("<silent>true</silent><toolspecific tool='x' version='1'/>"), "u() t()");
  refuses(TRANSITION("<toolspecific tool='x' priority='2'/>"), "priorities");
  refuses(TRANSITION("<toolspecific tool='x'><priority>1</priority></toolspecific>"), "priorities");
  refuses(TRANSITION("<toolspecific tool='x' distributionType='UNIFORM'/>"), "timed");
  refuses(PLACE("<initialMarking><text>2</text><colors><color/></colors></initialMarking>"),
          "coloured");
  refuses("<pnml>\n<net type='RefNet'/></pnml>", "high-level");
}

static void harmless_extensions(void) {
  reads(TRANSITION("<guard>true</guard><timed>false</timed><priority>1</priority>"), "u() t()");
  reads(TRANSITION("<delay><interval><cn>0</cn><ci>infty</ci></interval></delay>"), "u() t()");
  reads(TRANSITION("<toolspecific><colour>red</colour></toolspecific>"), "u() t()");
  reads(PNML("<transition id='t' timed='true' priority='1'/>"
             "<transition id='u' timed='true' priority='2'/>"),
        "t() u()");
}

#define SUBPROCESS(inside)                                                                         \
  "<pnml><net><place id='a' initialMarking='1'/><place id='b'/><transition id='s'/>"               \
  "<arc source='a' target='s'/><arc source='s' target='b'/>"                                       \
  "<page id='s'><net>\n" inside "</net></page></net></pnml>"

static void subprocesses(void) {
  reads(SUBPROCESS("<place id='a'/><place id='b'/><transition id='t'/>"
                   "<arc source='a' target='t'/><arc source='t' target='b' weight='2'/>"),
        "a=1 b=0 t(in a 1, out b 2)");
  reads(SUBPROCESS("<place id='a'/><place id='b'/>"), "a=1 b=0 s(in a 1, out b 1)");
  refuses(SUBPROCESS("<place id='b' initialMarking='1'/>"), "outside the subprocess");
}

static void components(void) {
  reads("<pnml><shared-place name='s' initialMarking='2'/><shared-transition name='go'/>"
        "<shared-transition name='unused'/>"
        "<net id='A' active='true'><place id='p' name='p'/><place id='s' name='s'/>"
        "<transition id='go' name='go'/><arc source='p' target='go'/></net>"
        "<net id='B' active='true'><place id='p' name='p'/><place id='x' name='s'/>"
        "<transition id='go' name='go'/><arc source='go' target='x'/></net>"
        "<net id='C' active='false'><transition id='unused' name='unused'/></net></pnml>",
        "A.p=0 s=2 B.p=0 go(in A.p 1, out s 1)");
}

static void names(void) {
  const char *xml = PNML("<place id='a'><name><text>two\n  lines</text></name></place>"
                         "<place id='b' name='twin'/><place id='c' name='twin'/>"
                         "<place id='d' name='twin'/><place id='e' name='a'/>"
                         "<place id='f' name='e\xCC\x81'/><transition id='t' name='twin'/>");
  reads(xml, "two lines=0 b=0 c=0 d=0 e=0 é=0 twin()");
  reads_bytes(xml, strlen(xml), PNML_IDS, "a=0 b=0 c=0 d=0 e=0 f=0 t()");
  g_autoptr(Loaded) loaded = load_net(xml);
  NetIndex index = net_index_new(loaded->model->net);
  CU_ASSERT_EQUAL(net_find_place(&index, "two lines"), 0);
  CU_ASSERT_EQUAL(net_find_place(&index, "a"), 0);
  CU_ASSERT_EQUAL(net_find_place(&index, "é"), 5);
  CU_ASSERT_EQUAL(net_find_place(&index, "twin"), NO_NODE);
  CU_ASSERT_EQUAL(net_find_transition(&index, "twin"), 0);
  net_index_free(&index);
}

static void encodings(void) {
  const char *all[] = {"UTF-8", "UTF-16", "UTF-16BE", "UTF-32", "KOI8-R", "Shift_JIS", "GBK"};
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
    g_autofree char *xml =
        g_strdup_printf("<?xml version='1.0' encoding='%s'?>" PNML("<place id='да'/>"), all[i]);
    size_t length = 0;
    g_autofree char *bytes = g_convert(xml, -1, all[i], "UTF-8", NULL, &length, NULL);
    reads_bytes(bytes, length, PNML_READABLE_NAMES, "да=0");
    CU_ASSERT(xml_is_likely(&(Source){.text = bytes, .length = length}));
  }
  CU_ASSERT_FALSE(xml_is_likely(&(Source){.text = " net N {}", .length = 9}));
  reads("\xEF\xBB\xBF\n<?xml version='1.0' encoding='ISO-8859-1'?>" PNML("<place id='é'/>"), "é=0");
  reads("<?xml version='1.0' encoding='utf-16'?>" PNML("<place id='é'/>"), "é=0");
  refuses(PNML("\n<place id='\xE9'/>"), "not text in UTF-8");
  reads("<?xml version='1.0' encoding='runes'?><pnml/>", "unknown encoding 'runes'");
}

static void entities_and_nesting(void) {
  reads("<!DOCTYPE pnml [<!ENTITY n '4'>]>" PLACE("<initialMarking>&n;</initialMarking>"), "p=4");
  refuses("<!DOCTYPE pnml [<!ENTITY n SYSTEM 'n.txt'>]>" PLACE("<name>&n;</name>"), "external");
  refuses("<!DOCTYPE pnml SYSTEM 'pnml.dtd'>" PLACE("<name>&n;</name>"), "external");
  g_autofree char *mebibyte = g_strnfill(1 << 20, 'x');
  g_autofree char *swollen = g_strdup_printf(
      "<!DOCTYPE pnml [<!ENTITY n '%s'>]>" PNML("\n<place id='&n;&n;&n;&n;&n;&n;&n;&n;&n;'/>"),
      mebibyte);
  refuses(swollen, "entities expand the file to more than 8 MiB");
  g_autoptr(GString) deep = g_string_new("<pnml>\n");
  for (int i = 0; i < XML_DEEPEST_NESTING; i++)
    g_string_append(deep, "<page>");
  refuses(deep->str, "nested");
}

static void refused_allocations(void) {
  Status status = STATUS_EXHAUSTED;
  for (long failing = 1; status == STATUS_EXHAUSTED; failing++) {
    g_autoptr(Loaded) loaded = load_bytes(PAGES, strlen(PAGES), PNML_IDS, failing);
    status = loaded->status;
    CU_ASSERT_EQUAL(status, loaded->budget.failure_countdown > 0 ? STATUS_OK : STATUS_EXHAUSTED);
  }
}

UNIT_MAIN(UNIT_TEST(pages_and_references), UNIT_TEST(broken_structure),
          UNIT_TEST(markings_and_capacities), UNIT_TEST(kinds_of_arc),
          UNIT_TEST(richer_nets_are_refused), UNIT_TEST(harmless_extensions),
          UNIT_TEST(plain_tokens_in_high_level_labels), UNIT_TEST(labels_in_unusual_places),
          UNIT_TEST(subprocesses), UNIT_TEST(components), UNIT_TEST(names), UNIT_TEST(encodings),
          UNIT_TEST(entities_and_nesting), UNIT_TEST(refused_allocations))
