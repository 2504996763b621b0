// The texts that several pages of the staff have.
// Spanish, Catalan and Basque are model-translated.

export default {
  cancel: { en: "Cancel", es: "Cancelar", ca: "Cancel·la", eu: "Utzi" },
  actions: { en: "Actions", es: "Acciones", ca: "Accions", eu: "Ekintzak" },
  previous: { en: "Previous", es: "Anterior", ca: "Anterior", eu: "Aurrekoa" },
  next: { en: "Next", es: "Siguiente", ca: "Següent", eu: "Hurrengoa" },
  range: {
    en: "{first}–{last} of {total}",
    es: "{first}–{last} de {total}",
    ca: "{first}–{last} de {total}",
    eu: "{first}–{last} / {total}",
  },
  leaveTitle: {
    en: "Leave this page?",
    es: "¿Salir de esta página?",
    ca: "Vols sortir d'aquesta pàgina?",
    eu: "Orri honetatik irten?",
  },
  leave: { en: "Leave", es: "Salir", ca: "Surt", eu: "Irten" },
  noTranslator: {
    en: "This server has no translation model.",
    es: "Este servidor no tiene ningún modelo de traducción.",
    ca: "Aquest servidor no té cap model de traducció.",
    eu: "Zerbitzari honek ez du itzulpen-eredurik.",
  },
};
