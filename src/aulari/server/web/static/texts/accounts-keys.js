// The texts of API keys.
// Spanish, Catalan and Basque are model-translated.

export default {
  keys: { en: "API keys", es: "Claves de API", ca: "Claus d'API", eu: "API gakoak" },
  lead: {
    en: "A key lets a program act with your rights. One made for a course reaches only that course, and translates with its glossary and corrections.",
    es: "Una clave permite a un programa actuar con tus permisos. La que se crea para un curso solo llega a ese curso, y traduce con su glosario y sus correcciones.",
    ca: "Una clau permet a un programa actuar amb els teus permisos. La que es crea per a un curs només arriba a aquell curs, i tradueix amb el seu glossari i les seves correccions.",
    eu: "Gako batekin, programa batek zure baimenekin jardun dezake. Ikastaro baterako sortutakoa ikastaro horretara baino ez da iristen, eta haren glosarioarekin eta zuzenketekin itzultzen du.",
  },
  reference: {
    en: "Read the API reference",
    es: "Consulta la referencia de la API",
    ca: "Consulta la referència de l'API",
    eu: "Irakurri APIaren erreferentzia",
  },
  label: { en: "Label", es: "Etiqueta", ca: "Etiqueta", eu: "Etiketa" },
  course: { en: "Course", es: "Curso", ca: "Curs", eu: "Ikastaroa" },
  anyCourse: {
    en: "All courses",
    es: "Todos los cursos",
    ca: "Tots els cursos",
    eu: "Ikastaro guztiak",
  },
  owner: { en: "Account", es: "Cuenta", ca: "Compte", eu: "Kontua" },
  created: { en: "Created", es: "Creada", ca: "Creada", eu: "Sortua" },
  create: { en: "Create a key", es: "Crear una clave", ca: "Crea una clau", eu: "Sortu gako bat" },
  noKeys: {
    en: "No keys yet.",
    es: "Aún no hay claves.",
    ca: "Encara no hi ha claus.",
    eu: "Oraindik ez dago gakorik.",
  },
  newKey: {
    en: "Your new key",
    es: "Tu nueva clave",
    ca: "La teva clau nova",
    eu: "Zure gako berria",
  },
  onlyOnce: {
    en: "Copy it now. It is shown only this once.",
    es: "Cópiala ahora. Solo se muestra esta vez.",
    ca: "Copia-la ara. Només es mostra aquesta vegada.",
    eu: "Kopiatu orain. Oraingoan bakarrik erakusten da.",
  },
  revoke: { en: "Revoke", es: "Revocar", ca: "Revoca", eu: "Baliogabetu" },
  revokeTitle: {
    en: "Revoke “{label}”?",
    es: "¿Revocar «{label}»?",
    ca: "Vols revocar «{label}»?",
    eu: "«{label}» baliogabetu?",
  },
  revokeLoss: {
    en: "Programs that use this key stop working at once.",
    es: "Los programas que usan esta clave dejan de funcionar al momento.",
    ca: "Els programes que fan servir aquesta clau deixen de funcionar de seguida.",
    eu: "Gako hau erabiltzen duten programek berehala utziko diote funtzionatzeari.",
  },
  revoked: {
    en: "The key is revoked.",
    es: "Se ha revocado la clave.",
    ca: "S'ha revocat la clau.",
    eu: "Gakoa baliogabetu da.",
  },
};
