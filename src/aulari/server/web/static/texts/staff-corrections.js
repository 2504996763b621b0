// The texts of the page of corrections.
// Spanish, Catalan and Basque are model-translated.

export default {
  corrections: { en: "Corrections", es: "Correcciones", ca: "Correccions", eu: "Zuzenketak" },
  byStatus: {
    en: "Corrections by state",
    es: "Correcciones por estado",
    ca: "Correccions per estat",
    eu: "Zuzenketak egoeraren arabera",
  },
  waiting: { en: "Waiting", es: "En espera", ca: "En espera", eu: "Zain" },
  learnt: { en: "Learnt", es: "Aprendidas", ca: "Apreses", eu: "Ikasitakoak" },
  rejected: { en: "Rejected", es: "Rechazadas", ca: "Rebutjades", eu: "Baztertutakoak" },
  waitingLead: {
    en: "Suggestions sent through the API. They teach nothing until you approve them.",
    es: "Sugerencias enviadas por la API. No enseñan nada hasta que las apruebes.",
    ca: "Suggeriments enviats per l'API. No ensenyen res fins que els aprovis.",
    eu: "APIaren bidez bidalitako iradokizunak. Ez dute ezer irakasten zuk onartu arte.",
  },
  learntLead: {
    en: "A course uses these when it translates. They reach no other course.",
    es: "Cada curso las usa al traducir. No llegan a ningún otro curso.",
    ca: "Cada curs les fa servir en traduir. No arriben a cap altre curs.",
    eu: "Ikastaroak itzultzean erabiltzen ditu. Ez dira beste ikastaroetara iristen.",
  },
  rejectedLead: {
    en: "These were rejected or taken out. No translation uses them.",
    es: "Se han rechazado o retirado. Ninguna traducción las usa.",
    ca: "S'han rebutjat o retirat. Cap traducció no les fa servir.",
    eu: "Baztertu edo kendu egin dira. Ez dira itzulpenetan erabiltzen.",
  },
  waitingNone: {
    en: "No suggestion is waiting",
    es: "No hay sugerencias en espera",
    ca: "No hi ha suggeriments en espera",
    eu: "Ez dago iradokizunik zain",
  },
  learntNone: {
    en: "Nothing has been learnt yet",
    es: "Aún no se ha aprendido nada",
    ca: "Encara no s'ha après res",
    eu: "Oraindik ez da ezer ikasi",
  },
  rejectedNone: {
    en: "Nothing has been rejected",
    es: "No se ha rechazado nada",
    ca: "No s'ha rebutjat res",
    eu: "Ez da ezer baztertu",
  },
  course: { en: "Course", es: "Curso", ca: "Curs", eu: "Ikastaroa" },
  allCourses: {
    en: "All courses",
    es: "Todos los cursos",
    ca: "Tots els cursos",
    eu: "Ikastaro guztiak",
  },
  noCourse: { en: "No course", es: "Sin curso", ca: "Sense curs", eu: "Ikastarorik gabe" },
  suggested: { en: "Suggestion", es: "Sugerencia", ca: "Suggeriment", eu: "Iradokizuna" },
  edited: { en: "From the editor", es: "Del editor", ca: "De l'editor", eu: "Editoretik" },
  approve: { en: "Approve", es: "Aprobar", ca: "Aprova", eu: "Onartu" },
  reject: { en: "Reject", es: "Rechazar", ca: "Rebutja", eu: "Baztertu" },
  takeOut: { en: "Take out", es: "Retirar", ca: "Retira", eu: "Kendu" },
  putBack: { en: "Put back", es: "Recuperar", ca: "Recupera", eu: "Berreskuratu" },
  whichCourse: {
    en: "Which course is to learn it?",
    es: "¿Qué curso debe aprenderla?",
    ca: "Quin curs l'ha d'aprendre?",
    eu: "Zein ikastarok ikasi behar du?",
  },
  whichHint: {
    en: "The suggestion names no course.",
    es: "La sugerencia no indica ningún curso.",
    ca: "El suggeriment no indica cap curs.",
    eu: "Iradokizunak ez du ikastarorik adierazten.",
  },
  learntNow: {
    en: "The course has learnt it.",
    es: "El curso la ha aprendido.",
    ca: "El curs l'ha après.",
    eu: "Ikastaroak ikasi du.",
  },
  rejectedNow: {
    en: "It is now under Rejected.",
    es: "Ahora está en Rechazadas.",
    ca: "Ara és a Rebutjades.",
    eu: "Orain Baztertutakoak atalean dago.",
  },
};
