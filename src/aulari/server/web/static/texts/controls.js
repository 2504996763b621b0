// The texts of the controls that several areas use.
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
  noTranslator: {
    en: "This server has no translation model.",
    es: "Este servidor no tiene ningún modelo de traducción.",
    ca: "Aquest servidor no té cap model de traducció.",
    eu: "Zerbitzari honek ez du itzulpen-eredurik.",
  },
  more: { en: "Show more", es: "Mostrar más", ca: "Mostra'n més", eu: "Erakutsi gehiago" },
  firstCourse: {
    en: "Start with a course",
    es: "Empieza con un curso",
    ca: "Comença amb un curs",
    eu: "Hasi ikastaro batekin",
  },
  firstCourseAdvice: {
    en: "Every lecture belongs to a course. Add one, then upload its first recording.",
    es: "Cada clase pertenece a un curso. Añade uno y sube después su primera grabación.",
    ca: "Cada classe pertany a un curs. Afegeix-ne un i després puja'n el primer enregistrament.",
    eu: "Eskola bakoitza ikastaro batekoa da. Gehitu bat, eta igo gero haren lehen grabazioa.",
  },
  addCourse: {
    en: "Add a course",
    es: "Añadir un curso",
    ca: "Afegeix un curs",
    eu: "Gehitu ikastaro bat",
  },
  add: { en: "Add", es: "Añadir", ca: "Afegeix", eu: "Gehitu" },
  title: { en: "Title", es: "Título", ca: "Títol", eu: "Izenburua" },
  public: { en: "Public course", es: "Curso público", ca: "Curs públic", eu: "Ikastaro publikoa" },
  publicHint: {
    en: "Anyone who can reach this server, with no account, can watch, search, download and embed its published lectures. Drafts, the glossary and the list of members stay private.",
    es: "Cualquiera que llegue a este servidor, sin cuenta, puede ver, buscar, descargar e insertar sus clases publicadas. Los borradores, el glosario y la lista de miembros siguen siendo privados.",
    ca: "Tothom qui arribi a aquest servidor, sense compte, pot veure, cercar, baixar i inserir les classes publicades. Els esborranys, el glossari i la llista de membres continuen sent privats.",
    eu: "Zerbitzari honetara iristen den edonork, konturik gabe, argitaratutako eskolak ikusi, bilatu, deskargatu eta txertatu ditzake. Zirriborroak, glosarioa eta kideen zerrenda pribatuak dira beti.",
  },
  copy: { en: "Copy", es: "Copiar", ca: "Copia", eu: "Kopiatu" },
  copied: { en: "Copied", es: "Copiado", ca: "S'ha copiat", eu: "Kopiatu da" },
  copyByHand: {
    en: "It is selected. Copy it from there.",
    es: "Está seleccionado. Cópialo desde ahí.",
    ca: "Està seleccionat. Copia'l des d'allà.",
    eu: "Hautatuta dago. Kopiatu handik.",
  },
};
